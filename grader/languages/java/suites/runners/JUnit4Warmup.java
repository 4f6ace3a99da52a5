package gradewright;

import static org.junit.Assert.*;

import org.junit.Before;
import org.junit.Test;

/** A sample test that is run once, so that the classes which most tests load get into the class-data archive. */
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
