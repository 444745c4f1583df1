package dev.tidemark.engine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.config.Support;
import dev.tidemark.engine.internal.config.TableConfig;
import dev.tidemark.engine.internal.lock.Lease;
import dev.tidemark.engine.internal.lock.Locks;
import dev.tidemark.engine.internal.table.TableHandle;
import dev.tidemark.engine.internal.table.TableState;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One operation's use of a table's lock. The lock is held to draw an instant, to check and commit,
 * and to delete what others might need; data files are written outside it.
 */
public final class TableLock {
  private final TableHandle handle;
  private @Nullable Lease lease;

  public TableLock(TableHandle handle) {
    this.handle = handle;
  }

  public TableHandle handle() {
    return handle;
  }

  /** Does some work under the lock, which the caller may hold already. */
  public <T> T holding(Supplier<T> work) {
    if (lease != null) {
      return work.get();
    }
    try (Lease held = Locks.acquire(handle.storage(), handle.location(), handle.options())) {
      lease = held;
      return work.get();
    } finally {
      lease = null;
    }
  }

  public void run(Runnable work) {
    holding(
        () -> {
          work.run();
          return true;
        });
  }

  /** Clears up after the dead, and does some work on the table as it stands under the lock. */
  public <T> T recovered(Function<TableState, T> work) {
    return recovered(handle.loadConfig(), work);
  }

  /** The same, for a caller that has just read the table's settings. */
  public <T> T recovered(TableConfig recent, Function<TableState, T> work) {
    // A table that we may not change does not get a lock file either.
    Support.checkChangeable(handle.location(), recent, handle.options());
    return holding(() -> work.apply(Recovery.underLock(this)));
  }

  /** Fails if the lock, which must have been taken, may have passed to another writer. */
  public void verify() {
    requireNonNull(lease).verify();
  }
}
