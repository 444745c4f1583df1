package dev.tidemark.ingest.internal.format;

import dev.tidemark.ingest.internal.text.Conventions;
import dev.tidemark.ingest.internal.value.Rejects;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about the files. What is null or 0 is found from each file.
 *
 * @param rejects takes the bad lines of CSV and JSON Lines, which otherwise fail the reading
 */
public record Settings(
    @Nullable FileFormat format,
    @Nullable Character separator,
    Charset encoding,
    int headerLine,
    long pieceBytes,
    Conventions conventions,
    @Nullable Rejects rejects) {

  /** Files are then read in one piece, since only the first piece knows its rows' numbers. */
  public Settings skipping(Rejects badLines) {
    return new Settings(
        format, separator, encoding, headerLine, Long.MAX_VALUE / 2, conventions, badLines);
  }
}
