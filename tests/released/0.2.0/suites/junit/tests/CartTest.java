import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    @DisplayName("A small order pays for shipping")
    void smallOrder() {
        assertEquals(499, Cart.shipping(100));
    }

    @Test
    void largeOrder() {
        assertEquals(0, Cart.shipping(5000));
    }
}
