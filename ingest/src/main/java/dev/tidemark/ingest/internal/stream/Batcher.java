package dev.tidemark.ingest.internal.stream;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.error.Fault;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.schema.Evolution;
import dev.tidemark.engine.model.CheckpointUpdate;
import dev.tidemark.engine.model.Commit;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.ingest.internal.change.BareDeletes;
import dev.tidemark.ingest.internal.change.DmsSource;
import dev.tidemark.ingest.internal.change.EmptiedPartitions;
import dev.tidemark.ingest.internal.source.Checkpoint;
import dev.tidemark.ingest.internal.source.Increment;
import dev.tidemark.ingest.internal.source.KnownRows;
import dev.tidemark.ingest.internal.source.Request;
import dev.tidemark.ingest.internal.source.Source;
import dev.tidemark.ingest.internal.sql.Transform;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Takes one batch at a time from the source into the table, exactly once. */
final class Batcher implements AutoCloseable {
  /** What one call came to. */
  enum Result {
    NOTHING_NEW,
    CAUGHT_UP,
    MORE_WAITING
  }

  /** Hears of commits on the writer's thread, before the table is cleaned. */
  interface Listener {
    void afterBatch(HudiTable table, Committed batch);

    /** For a table service. */
    void afterOther(HudiTable table, Commit commit);
  }

  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS").withZone(ZoneOffset.UTC);

  private final Job job;
  private final Source source;
  private final Listener listener;
  private final @Nullable Transform transform;
  private Optional<HudiTable> table = Optional.empty();
  // Stands in for the table's checkpoint until there is one.
  private Optional<Checkpoint> start;
  private boolean expectsBadRecords;

  Batcher(Job job, Source source, Listener listener) {
    this.job = job;
    this.source = source;
    this.listener = listener;
    transform = job.transform().map(Transform::of).orElse(null);
    start = job.startAt().map(Checkpoint::at);
  }

  Optional<HudiTable> table() {
    if (table.isEmpty()) {
      table = job.open();
    }
    return table;
  }

  /** The table if it has been opened, without asking storage. */
  Optional<HudiTable> knownTable() {
    return table;
  }

  /** Sorting out bad records takes more passes, so it is done only once one has shown. */
  Result next(long maxBytes) {
    while (true) {
      boolean existed = table().isPresent();
      try {
        return attempt(maxBytes);
      } catch (StoredCheckpoint.Moved e) {
        job.notices().accept("Another process has moved the checkpoint. Going on from there.");
      } catch (TidemarkException e) {
        boolean createdMeanwhile = !existed && table().isPresent();
        if (e.fault() != Fault.BAD_INPUT
            || (!createdMeanwhile && (job.deadLetters().isEmpty() || expectsBadRecords))) {
          throw e;
        }
        expectsBadRecords |= !createdMeanwhile;
      }
    }
  }

  @Override
  public void close() {
    try (source) {
      if (transform != null) {
        transform.close();
      }
    }
  }

  private Result attempt(long maxBytes) {
    Instant began = Instant.now();
    StoredCheckpoint stored = new StoredCheckpoint(job, table);
    Optional<Schema> before = table.map(HudiTable::schema);
    Optional<Schema> target =
        job.declared()
            .map(
                declared -> before.map(old -> Evolution.toDeclared(old, declared)).orElse(declared))
            .or(() -> before);
    DeadLetters letters = new DeadLetters(job);
    Request request =
        new Request(
            stored.resume(source.name()).or(() -> start),
            maxBytes,
            withSourceColumns(transform == null ? target : stored.sourceColumns()),
            table,
            job.operation() == Operation.UPSERT,
            expectsBadRecords ? Optional.of(letters) : Optional.empty());
    try (Increment increment = source.next(request).orElse(null)) {
      if (increment == null) {
        return Result.NOTHING_NEW;
      }
      RowSource rows = transformed(increment.rows(), target);
      if (table.isEmpty() && job.declared().isEmpty() && hasNoColumns(rows)) {
        // There is nothing to make a table of, and so no place for a checkpoint.
        letters.save(INSTANT.format(Instant.now()));
        if (letters.count() > 0) {
          job.notices()
              .accept("No table was created: every record so far went to the dead-letter folder.");
        }
        start = Optional.of(increment.next());
      } else {
        commit(increment, rows, stored, letters, began);
        before.ifPresent(this::noteNewColumns);
      }
      expectsBadRecords = letters.count() > 0;
      return increment.lag().remaining() > 0 ? Result.MORE_WAITING : Result.CAUGHT_UP;
    }
  }

  private void commit(
      Increment increment,
      RowSource rows,
      StoredCheckpoint stored,
      DeadLetters letters,
      Instant began) {
    Schema columns = rows.schema().orElseThrow();
    HudiTable plain = table.orElseGet(() -> job.define(columns));
    HudiTable target = job.declared().map(plain::withSchema).orElse(plain);
    Increment changes = located(increment, rows, plain);
    List<RowSource.Part> parts = new ArrayList<>();
    if (table.isPresent() && changes.deletedKeys().isPresent()) {
      if (job.operation() != Operation.UPSERT) {
        throw TidemarkException.badInput(
            "%s has deleted rows, which takes --op upsert.".formatted(source.name()));
      }
      parts.addAll(DeletedKeys.asMarkedRows(changes.deletedKeys().get(), plain));
    }
    parts.addAll(
        expectsBadRecords
            ? target.screen(job.operation(), changes.rows(), letters::addRow)
            : changes.rows().parts());
    CheckpointUpdate advance =
        stored.advance(
            source.name(),
            increment.next(),
            increment.rows().schema().filter(any -> transform != null).map(Job::withoutHudis));
    AtomicReference<String> own = new AtomicReference<>("");
    target
        .withCheckpoint(
            (instant, current) -> {
              Map<String, String> next = advance.apply(instant, current);
              // Under the lock, only the process that commits the batch gets here.
              letters.save(instant);
              own.set(instant);
              return next;
            })
        .withListener(
            (same, commit) -> {
              if (!commit.instant().equals(own.get())) {
                listener.afterOther(plain, commit);
                return;
              }
              start = Optional.empty();
              List<String> dropped =
                  increment.dropsEmptied()
                      ? EmptiedPartitions.drop(plain, commit, job.notices())
                      : List.of();
              listener.afterBatch(
                  plain,
                  new Committed(
                      commit,
                      dropped,
                      letters.count(),
                      increment.next().position(),
                      increment.lag(),
                      began,
                      Instant.now()));
              stored.deleteOldStates(plain);
            })
        .write(job.operation(), new KnownRows(columns, parts));
  }

  /** Deletes that lack a value which the write needs are looked up by their keys. */
  private Increment located(Increment increment, RowSource rows, HudiTable plain) {
    if (!source.mirrorsDatabase()) {
      return increment.withRows(rows);
    }
    if (table.isEmpty()) {
      DmsSource.adviceOn(plain.info()).ifPresent(job.notices());
    }
    BareDeletes bare = BareDeletes.separate(rows, plain);
    return increment.withRows(bare.rows()).withDeletedKeys(bare.keys());
  }

  private RowSource transformed(RowSource rows, Optional<Schema> target) {
    return transform == null || hasNoColumns(rows)
        ? rows
        : transform.apply(rows, new Transform.Context(target, source.key()));
  }

  private Schema withSourceColumns(Optional<Schema> known) {
    return job.sourceColumns()
        .map(given -> known.map(columns -> Evolution.toHold(columns, given)).orElse(given))
        .or(() -> known)
        .orElse(Schema.of());
  }

  private void noteNewColumns(Schema before) {
    List<String> added =
        table.orElseThrow().schema().fields().stream()
            .filter(field -> before.indexOf(field.name()) < 0)
            .map(field -> "%s (%s)".formatted(field.name(), field.type()))
            .toList();
    if (!added.isEmpty()) {
      job.notices().accept("The table has gained columns: %s.".formatted(String.join(", ", added)));
    }
  }

  private static boolean hasNoColumns(RowSource rows) {
    return rows.schema().orElseThrow().size() == 0;
  }
}
