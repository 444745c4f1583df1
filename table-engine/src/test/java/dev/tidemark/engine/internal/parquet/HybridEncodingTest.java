package dev.tidemark.engine.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our hybrid of runs and packed groups against that of parquet-java, in both directions. */
class HybridEncodingTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7, 8, 9, 15, 16, 17, 20, 25, 31})
  void parquetJavaDecodesWhatWeEncode(int width) throws IOException {
    Random random = new Random(width);
    for (int round = 0; round < 100; round++) {
      int[] values = draw(random, width);
      PageBuffer page = PageBuffer.open();
      HybridEncoder.write(values, values.length, width, page);

      RunLengthBitPackingHybridDecoder theirs =
          new RunLengthBitPackingHybridDecoder(
              width, new ByteArrayInputStream(page.compress(Codec.UNCOMPRESSED)));
      int[] decoded = new int[values.length];
      for (int i = 0; i < decoded.length; i++) {
        decoded[i] = theirs.readInt();
      }
      assertThat(decoded).isEqualTo(values);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7, 8, 9, 15, 16, 17, 20, 25, 31})
  void weDecodeAndSkipWhatParquetJavaEncodes(int width) throws IOException {
    Random random = new Random(width);
    for (int round = 0; round < 100; round++) {
      int[] values = draw(random, width);
      byte[] encoded = encodedByParquetJava(values, width);

      RleDecoder ours = new RleDecoder(encoded, 0, encoded.length, width);
      int at = 0;
      while (at < values.length) {
        int[] piece = new int[1 + random.nextInt(Math.min(90, values.length - at))];
        if (random.nextBoolean()) {
          ours.skip(piece.length);
        } else {
          ours.read(piece, piece.length);
          assertThat(piece).isEqualTo(Arrays.copyOfRange(values, at, at + piece.length));
        }
        at += piece.length;
      }
    }
  }

  private static byte[] encodedByParquetJava(int[] values, int width) throws IOException {
    try (RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(
            width, 64, 1 << 16, HeapByteBufferAllocator.getInstance())) {
      for (int value : values) {
        encoder.writeInt(value);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      encoder.toBytes().writeAllTo(bytes);
      return bytes.toByteArray();
    }
  }

  /** Values that repeat never, seldom or nearly always. */
  private static int[] draw(Random random, int width) {
    int[] values = new int[1 + random.nextInt(1500)];
    int changeOneIn = 1 << random.nextInt(9);
    for (int i = 0; i < values.length; i++) {
      values[i] =
          i == 0 || random.nextInt(changeOneIn) == 0
              ? random.nextInt() >>> (Integer.SIZE - width)
              : values[i - 1];
    }
    return values;
  }
}
