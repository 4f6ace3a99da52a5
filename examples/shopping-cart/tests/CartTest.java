import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest {
    private final Cart cart = new Cart();

    @Test
    void anEmptyCartCostsNothing() {
        assertEquals(0, cart.subtotal());
    }

    @Test
    @DisplayName("The subtotal counts each price as often as its quantity")
    void subtotal() {
        cart.add("tea", 350, 2);
        cart.add("mug", 900, 1);
        assertEquals(1600, cart.subtotal());
    }

    @Test
    void itemsKeepTheirOrder() {
        cart.add("tea", 350, 1);
        cart.add("mug", 900, 1);
        cart.add("tea", 350, 1);
        assertEquals(List.of("tea", "mug"), cart.items());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void aQuantityBelowOneIsRefused(int quantity) {
        assertThrows(IllegalArgumentException.class, () -> cart.add("tea", 350, quantity));
    }

    @Test
    void anItemCanBeRemovedOnce() {
        cart.add("tea", 350, 2);
        assertTrue(cart.remove("tea"));
        assertFalse(cart.remove("tea"));
    }

    @Test
    void addingAnItemAgainAddsUp() {
        cart.add("tea", 350, 1);
        cart.add("tea", 350, 3);
        assertEquals(1400, cart.subtotal());
    }

    @Nested
    class Shipping {
        @ParameterizedTest(name = "{0} cents")
        @CsvSource({"100, 499", "4999, 499", "5000, 0", "9000, 0"})
        void shippingDependsOnTheSubtotal(int subtotal, int shipping) {
            cart.add("parcel", subtotal, 1);
            assertEquals(shipping, cart.shipping());
        }

        @Test
        void anEmptyCartShipsFree() {
            assertEquals(0, cart.shipping());
        }
    }
}
