public class Lift {
    public Lift(int top) {
    }

    public int getFloor() {
        return -1;
    }

    public void goTo(int floor) {
    }
}
