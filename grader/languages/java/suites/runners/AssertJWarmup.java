package gradewright;

import static org.assertj.core.api.Assertions.*;

import java.util.List;
import java.util.Map;

/** A sample test that is run once, so that the classes which most tests load get into the class-data archive. */
class AssertJWarmup {
    static {
        assertThat(true).isTrue();
        assertThat(1).isEqualTo(1);
        assertThat(1L).isEqualTo(1L);
        assertThat(1.0).isCloseTo(1.0, within(0.1));
        assertThat(new int[] {1}).containsExactly(1);
        assertThat(List.of("a")).containsExactly("a").isNotEmpty();
        assertThat(Map.of("a", 1)).isEqualTo(Map.of("a", 1));
        assertThat(new Object()).isNotNull();
        assertThatExceptionOfType(AssertionError.class).isThrownBy(() -> assertThat("a").isEqualTo("b"));
    }
}
