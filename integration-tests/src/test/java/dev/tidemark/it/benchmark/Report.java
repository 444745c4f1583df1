package dev.tidemark.it.benchmark;

import static dev.tidemark.it.benchmark.Contestant.HUDI;
import static dev.tidemark.it.benchmark.Contestant.LIMIT;
import static dev.tidemark.it.benchmark.Contestant.TIDEMARK;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The results as one Markdown table. */
final class Report {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private final Results results;

  Report(Results results) {
    this.results = results;
  }

  String markdown() {
    StringBuilder text = new StringBuilder();
    text.append(
        "| Work | Tidemark | Hudi | Limit | Times as fast as Hudi | Required | Aim | On Spark |\n");
    text.append("|---|---|---|---|---|---|---|---|\n");
    for (Work work : Work.values()) {
      results.find(work, TIDEMARK).ifPresent(ours -> text.append(timeRow(ours)));
    }
    results.find(Work.BULK_INSERT, TIDEMARK).ifPresent(ours -> text.append(sizeRow(ours)));
    List<String> unread =
        Workloads.READ_BACK.stream()
            .flatMap(
                work ->
                    Stream.of(TIDEMARK, Contestant.CONNECTOR)
                        .flatMap(writer -> results.find(work, writer).stream()))
            .filter(ours -> !ours.readByHudi())
            .map(Measurement::title)
            .distinct()
            .toList();
    if (!unread.isEmpty()) {
      text.append("\nHudi has not read the tables of: %s.\n".formatted(String.join("; ", unread)));
    }
    return text.toString();
  }

  private String timeRow(Measurement ours) {
    Work work = ours.work();
    List<String> cells = cells(ours.title(), ours, Report::figures);
    cells.add(
        Goal.faster(work, 1)
            .ratio(ours, results)
            .map(ratio -> "**" + number(ratio) + "**")
            .orElse(""));
    List<Goal> goals = Goal.of(work);
    for (int i = 0; i < 2; i++) {
      cells.add(i < goals.size() ? verdict(goals.get(i), ours) : "");
    }
    cells.add(results.find(work, Contestant.CONNECTOR).map(this::connectorCell).orElse(""));
    return row(cells);
  }

  private String connectorCell(Measurement connector) {
    String ratio =
        Goal.faster(connector.work(), 1)
            .ratio(connector, results)
            .map(times -> "<br>**%s** times as fast as Hudi".formatted(number(times)))
            .orElse("");
    return figures(connector)
        + ratio
        + Goal.ofConnector(connector.work())
            .map(goal -> "; " + verdict(goal, connector))
            .orElse("");
  }

  private String sizeRow(Measurement ours) {
    List<String> cells =
        cells("Table size after the bulk insert", ours, each -> bytes(each.bytesWritten()));
    cells.addAll(List.of("", verdict(Goal.TABLE_SIZE, ours), "", ""));
    return row(cells);
  }

  private List<String> cells(String title, Measurement ours, Function<Measurement, String> cell) {
    List<String> cells = new ArrayList<>(List.of(title, cell.apply(ours)));
    for (Contestant peer : List.of(HUDI, LIMIT)) {
      cells.add(results.find(ours.work().ofPeers(), peer).map(cell).orElse(""));
    }
    return cells;
  }

  private String verdict(Goal goal, Measurement ours) {
    Optional<Double> ratio = goal.ratio(ours, results);
    if (ratio.isEmpty()) {
      return "not measured";
    }
    String outcome = goal.isMetBy(ratio.get()) ? "met" : "**missed**";
    return goal.isFloor()
        ? "%s: %s".formatted(number(goal.bound()), outcome)
        : "At most %s times %s: %s, %s"
            .formatted(number(goal.bound()), goal.kind().unit, number(ratio.get()), outcome);
  }

  static String figures(Measurement each) {
    String spread =
        each.runs().size() == 1 ? "one run" : number(each.fastest()) + "–" + number(each.slowest());
    String written = each.bytesWritten() == 0 ? "" : ", " + bytes(each.bytesWritten()) + " written";
    return "%s s (%s)<br>%s peak%s"
        .formatted(number(each.seconds()), spread, bytes(each.peakBytes()), written);
  }

  static String number(double value) {
    return new BigDecimal(value, THREE_DIGITS).stripTrailingZeros().toPlainString();
  }

  private static String bytes(double count) {
    if (count >= 1e9) {
      return number(count / 1e9) + " GB";
    }
    return count >= 1e6 ? number(count / 1e6) + " MB" : number(count / 1e3) + " kB";
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
