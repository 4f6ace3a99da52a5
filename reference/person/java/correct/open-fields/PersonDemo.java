class PersonDemo {
    public static void main(String[] args) {
        Person second = new Person("David", 22);
        Person first = new Person("Ayse", 18);
        first.setComments("Good student");
        second.increaseAge();
        first.sayName();
        second.sayName();
        System.out.println(first.comments);
        System.exit(0);
    }
}
