package dev.tidemark.ingest.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.ingest.internal.value.Rejects;

/** A row of a text file that cannot be taken, after which the file can still be read. */
final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String text;
  private final transient Rejects rejects;

  BadRow(TidemarkException failure, String text, Rejects rejects) {
    super(failure.getMessage(), null, false, false);
    this.text = text;
    this.rejects = rejects;
  }

  void setAside() {
    rejects.add(String.valueOf(getMessage()), text.getBytes(UTF_8));
  }
}
