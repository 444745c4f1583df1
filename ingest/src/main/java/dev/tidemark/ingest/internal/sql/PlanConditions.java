package dev.tidemark.ingest.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Spells the filters above one scan of DuckDB's plan as the engine's conditions. An empty result
 * keeps every row. It is the answer wherever the two might disagree, as on floating-point numbers.
 */
final class PlanConditions {
  private static final Map<String, String> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", " = ",
          "COMPARE_NOTEQUAL", " <> ",
          "COMPARE_LESSTHAN", " < ",
          "COMPARE_LESSTHANOREQUALTO", " <= ",
          "COMPARE_GREATERTHAN", " > ",
          "COMPARE_GREATERTHANOREQUALTO", " >= ");

  /** The casts of a column that change no value. The session's zone is UTC. */
  private static final Map<String, Set<String>> WIDENINGS =
      Map.of(
          "INTEGER", Set.of("BIGINT", "HUGEINT"),
          "BIGINT", Set.of("HUGEINT"),
          "DATE", Set.of("TIMESTAMP", "TIMESTAMP WITH TIME ZONE"),
          "TIMESTAMP", Set.of("TIMESTAMP WITH TIME ZONE"));

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private final JsonNode scan;

  PlanConditions(JsonNode scan) {
    this.scan = scan;
  }

  Optional<String> all(Iterable<JsonNode> filters) {
    return allOf(each(filters, this::condition));
  }

  static Optional<String> any(List<Optional<String>> conditions) {
    return join(conditions, " OR ");
  }

  private static Optional<String> allOf(List<Optional<String>> conditions) {
    return join(conditions.stream().filter(Optional::isPresent).toList(), " AND ");
  }

  private static Optional<String> join(List<Optional<String>> parts, String separator) {
    return parts.isEmpty() || parts.stream().anyMatch(Optional::isEmpty)
        ? Optional.empty()
        : Optional.of(
            parts.stream().map(Optional::get).collect(Collectors.joining(separator, "(", ")")));
  }

  private static List<Optional<String>> each(
      Iterable<JsonNode> nodes, Function<JsonNode, Optional<String>> spell) {
    List<Optional<String>> spelled = new ArrayList<>();
    nodes.forEach(node -> spelled.add(spell.apply(node)));
    return spelled;
  }

  private Optional<String> condition(JsonNode filter) {
    String type = filter.path("type").asText();
    JsonNode children = filter.path("children");
    if (COMPARISONS.containsKey(type)) {
      return compare(filter.path("left"), COMPARISONS.get(type), filter.path("right"));
    }
    return switch (type) {
      case "CONJUNCTION_AND" -> all(children);
      case "CONJUNCTION_OR" -> any(each(children, this::condition));
      case "COMPARE_BETWEEN" ->
          allOf(List.of(bound(filter, "lower", " >"), bound(filter, "upper", " <")));
      case "COMPARE_IN" -> in(children, " IN ");
      case "COMPARE_NOT_IN" -> in(children, " NOT IN ");
      case "OPERATOR_IS_NULL" -> column(children.path(0)).map(name -> name + " IS NULL");
      case "OPERATOR_IS_NOT_NULL" -> column(children.path(0)).map(name -> name + " IS NOT NULL");
      case "OPERATOR_NOT" -> negation(children.path(0));
      case "BOUND_REF" -> column(filter);
      case "BOUND_FUNCTION" -> like(filter.path("name").asText(), children);
      default -> Optional.empty();
    };
  }

  /** Only what is spelled exactly can be negated. */
  private Optional<String> negation(JsonNode filter) {
    return Set.of("BOUND_REF", "COMPARE_IN", "BOUND_FUNCTION")
            .contains(filter.path("type").asText())
        ? condition(filter).map(exact -> "NOT (" + exact + ")")
        : Optional.empty();
  }

  private Optional<String> bound(JsonNode between, String end, String operator) {
    String orEqual = between.path(end + "_inclusive").asBoolean() ? "= " : " ";
    return compare(between.path("input"), operator + orEqual, between.path(end));
  }

  private Optional<String> compare(JsonNode left, String operator, JsonNode right) {
    return join(List.of(column(left), constant(right)), operator)
        .or(() -> join(List.of(constant(left), column(right)), operator));
  }

  private Optional<String> in(JsonNode children, String operator) {
    List<Optional<String>> values = each(children, PlanConditions::constant);
    return join(
        List.of(column(children.path(0)), join(values.subList(1, values.size()), ", ")), operator);
  }

  /** The optimizer has turned simple patterns into these functions. */
  private Optional<String> like(String function, JsonNode arguments) {
    JsonNode value = arguments.path(1).path("value");
    if (!Set.of("prefix", "suffix", "contains").contains(function)
        || !value.path("type").path("id").asText().equals("VARCHAR")
        || !value.path("value").isTextual()) {
      return Optional.empty();
    }
    String pattern =
        (function.equals("prefix") ? "" : "%")
            + value.path("value").asText().replaceAll("[%_!]", "!$0")
            + (function.equals("suffix") ? "" : "%");
    return column(arguments.path(0))
        .map(name -> name + " LIKE " + SqlText.literal(pattern) + " ESCAPE '!'");
  }

  private Optional<String> column(JsonNode expression) {
    String kind = expression.path("expression_class").asText();
    if (kind.equals("BOUND_CAST")) {
      JsonNode child = expression.path("child");
      return WIDENINGS
              .getOrDefault(child.path("return_type").path("id").asText(), Set.of())
              .contains(expression.path("target_type").path("id").asText())
          ? column(child)
          : Optional.empty();
    }
    if (!kind.equals("BOUND_REF") || !scan.path("projection_ids").isEmpty()) {
      return Optional.empty();
    }
    JsonNode read = scan.path("column_indexes").path(expression.path("index").asInt());
    return Optional.ofNullable(scan.path("names").path(read.path("index").asInt(-1)).textValue())
        .map(SqlText::name);
  }

  private static Optional<String> constant(JsonNode expression) {
    JsonNode type = expression.path("value").path("type");
    JsonNode value = expression.path("value").path("value");
    if (!expression.path("expression_class").asText().equals("BOUND_CONSTANT")
        || expression.path("value").path("is_null").asBoolean()) {
      return Optional.empty();
    }
    return switch (type.path("id").asText()) {
      case "BOOLEAN" -> Optional.of(value.asBoolean() ? "TRUE" : "FALSE");
      case "INTEGER", "BIGINT", "HUGEINT" -> Optional.of(integer(value).toString());
      case "DECIMAL" ->
          Optional.of(
              new BigDecimal(integer(value), type.path("type_info").path("scale").asInt())
                  .toPlainString());
      case "VARCHAR" -> Optional.of(SqlText.literal(value.asText()));
      case "DATE" ->
          isSpellable(value.asLong())
              ? Optional.of("'" + LocalDate.ofEpochDay(value.asLong()) + "'")
              : Optional.empty();
      case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> timestamp(value.asLong());
      default -> Optional.empty();
    };
  }

  private static BigInteger integer(JsonNode value) {
    return value.isObject()
        ? value
            .path("upper")
            .bigIntegerValue()
            .shiftLeft(Long.SIZE)
            .add(value.path("lower").bigIntegerValue())
        : value.bigIntegerValue();
  }

  /** Without an offset, which suits both kinds of timestamp. */
  private static Optional<String> timestamp(long micros) {
    Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    return isSpellable(Math.floorDiv(micros, MICROS_PER_DAY))
        ? Optional.of("TIMESTAMP '" + LocalDateTime.ofInstant(time, ZoneOffset.UTC) + "'")
        : Optional.empty();
  }

  private static boolean isSpellable(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }
}
