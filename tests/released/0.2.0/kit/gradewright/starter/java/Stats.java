public class Stats {
}
