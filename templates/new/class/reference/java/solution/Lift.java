public class Lift {
    private final int top;
    private int current = 0;

    public Lift(int top) {
        this.top = top;
    }

    public int getFloor() {
        return current;
    }

    public void goTo(int floor) {
        if (floor < 0 || floor > top) {
            throw new IllegalArgumentException("There is no floor " + floor);
        }
        current = floor;
    }
}
