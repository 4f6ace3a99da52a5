package gradewright;

import static org.junit.Assert.*;

import org.junit.Before;
import org.junit.Test;

/** Uses what courses' tests mostly do, so that those classes get into the archive. */
public class JUnit4Warmup {
    @Before
    public void before() {}

    @Test(timeout = 60_000)
    public void passes() throws Exception {
        assertArrayEquals(new int[] {1}, new int[] {1});
        Class.forName("gradewright.AssertJWarmup");
    }

    @Test(expected = IllegalStateException.class)
    public void fails() {
        assertEquals("a", "b");
    }
}
