import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

public class Shop {
    record Item(String kind, int cents) {}

    public static void main(String[] args) {
        List<Item> stock = List.of(new Item("tea", 350), new Item("tea", 420), new Item("cake", 275));
        Map<String, Integer> worth =
            stock.stream().collect(Collectors.groupingBy(Item::kind, Collectors.summingInt(Item::cents)));
        System.out.println("In stock: " + worth);
        System.out.println("Booted in " + ManagementFactory.getRuntimeMXBean().getUptime() + " ms");
    }
}
