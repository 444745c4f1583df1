package dev.tidemark.engine.internal.write;

/** Whether the next version of a base file has rows after those of this one. */
public enum Growth {
  NONE,
  SOME;

  public static Growth of(long newRows) {
    return newRows > 0 ? SOME : NONE;
  }
}
