import java.util.Scanner;

public class TicketPrice {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.println("What is your name?");
        String name = keyboard.nextLine();
        System.out.println("How old are you?");
        int age = keyboard.nextInt();
        int price = age < 18 ? 6 : 12;
        System.out.println(name + ", your ticket costs " + price + " euros.");
    }
}
