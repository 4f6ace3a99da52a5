package gradewright;

import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.*;

/** A sample test that is run once, so that the classes which most tests load get into the class-data archive. */
class JUnit5Warmup {
    @BeforeAll
    static void once() {}

    @BeforeEach
    void before() {}

    @AfterEach
    void after() {}

    @Test
    @DisplayName("Passes")
    void passes() throws Exception {
        assertTrue(true);
        assertFalse(false);
        assertNotNull(this);
        assertEquals(1.0, 1.0, 0.1);
        assertArrayEquals(new int[] {1}, new int[] {1});
        assertThrows(IllegalStateException.class, () -> { throw new IllegalStateException(); });
        Class.forName("gradewright.AssertJWarmup");
    }

    @Test
    @Timeout(60)
    void fails() {
        assertEquals(List.of("a"), List.of("b"));
    }

    @Nested
    class Inner {
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.CsvSource("1, a")
        void cases(int number, String text) {
            assertEquals(2, number);
        }

        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.ValueSource(ints = 1)
        void values(int number) {}
    }
}
