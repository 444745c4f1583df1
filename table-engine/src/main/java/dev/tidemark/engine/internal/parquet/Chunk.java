package dev.tidemark.engine.internal.parquet;

import java.io.IOException;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** One column chunk of the row group that is being written. */
interface Chunk {
  /** About its size in the file. */
  long bufferedBytes();

  void flushTo(ParquetFileWriter file) throws IOException;
}
