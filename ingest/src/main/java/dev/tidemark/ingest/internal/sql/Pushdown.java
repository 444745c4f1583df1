package dev.tidemark.ingest.internal.sql;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the rows that a query needs of each table. DuckDB hands no filters to a function written in
 * Java, so they are taken from its optimized plan, in which they lie directly above the scans.
 * DuckDB still applies them, so a condition may keep too much, but never too little.
 */
final class Pushdown {
  /** One scan of a table function, and the condition that its rows must meet. */
  private record Use(String function, Optional<String> condition) {}

  private final List<Use> uses = new ArrayList<>();

  private Pushdown() {}

  /** A query whose plan cannot be had reads everything. */
  static Pushdown of(Database database, String query) throws SQLException {
    // They would turn a long IN list into a join, and share one scan among several uses.
    database.execute("SET disabled_optimizers = 'in_clause,common_subplan'");
    String plan =
        database.value(
            "SELECT json_serialize_plan(%s, optimize := true)".formatted(SqlText.literal(query)));
    database.execute("RESET disabled_optimizers");
    Pushdown found = new Pushdown();
    try {
      found.visit(Syntax.JSON.readTree(plan).path("plans").path(0), List.of());
    } catch (JsonProcessingException ignored) {
      // It is nested too deeply.
    }
    return found;
  }

  int scans() {
    return uses.size();
  }

  boolean reads(String function) {
    return uses.stream().anyMatch(use -> use.function().equals(function));
  }

  /** A condition for the engine that keeps what any scan of the function needs. */
  Optional<String> conditionOf(String function) {
    return PlanConditions.any(
        uses.stream().filter(use -> use.function().equals(function)).map(Use::condition).toList());
  }

  private void visit(JsonNode operator, Iterable<JsonNode> filtersAbove) {
    String type = operator.path("type").asText();
    if (type.equals("LOGICAL_GET")) {
      uses.add(
          new Use(operator.path("name").asText(), new PlanConditions(operator).all(filtersAbove)));
    }
    for (JsonNode child : operator.path("children")) {
      visit(child, type.equals("LOGICAL_FILTER") ? operator.path("expressions") : List.of());
    }
  }
}
