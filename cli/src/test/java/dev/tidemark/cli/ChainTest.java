package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** DMS feeds one table, and that feeds another through a transform. */
class ChainTest extends CommandTestBase {
  private static final String TRANSFORM =
      "SELECT * EXCLUDE (Op, city, fare), upper(city) AS town, fare * 100 AS cents FROM <SRC> WHERE fare > 0";

  @Test
  void changesDeletesDropsAndNewColumnsReachTheEnd() {
    file(
        "dms/LOAD00000001.csv",
        "id,city,fare,ts\n1,paris,10,1\n2,paris,20,1\n3,rome,30,1\n4,oslo,0,1\n");
    advance();
    assertThat(rows("id,town,cents"))
        .containsExactly("1,PARIS,1000", "2,PARIS,2000", "3,ROME,3000");

    file(
        "dms/20260309-070000000.csv",
        "Op,id,city,fare,ts,tip\nU,1,paris,15,5,2\nU,1,paris,12,3,\nD,2,,,6,\nI,5,oslo,50,6,\n");
    ok("drop-partition", path("raw"), "city=rome");
    advance();

    assertThat(rows("id,town,cents,tip")).containsExactly("1,PARIS,1500,2", "5,OSLO,5000,");
    assertThat(ok("files", table).out()).contains("town=OSLO").doesNotContain("town=ROME");
  }

  private void advance() {
    String dms = "--from=dms:" + path("dms");
    ok(
        "ingest",
        path("raw"),
        dms,
        "--key=id",
        "--ordering=ts",
        "--partition-by=city",
        "--type=mor");
    String raw = "--from=hudi:" + path("raw");
    ok("ingest", table, raw, "--key=id", "--partition-by=town", "--transform", TRANSFORM);
  }
}
