package dev.tidemark.metastore.internal;

import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Stands in for remote storage, where a metastore would only make sure that folders exist. A sync
 * has just read them, so every path is taken for a folder and no connection is made.
 */
public final class UnvisitedFileSystem extends FileSystem {
  private URI root = URI.create("unvisited:///");

  @Override
  public void initialize(URI name, Configuration settings) throws IOException {
    super.initialize(name, settings);
    root =
        URI.create(name.getScheme() + "://" + Objects.requireNonNullElse(name.getAuthority(), "/"));
  }

  @Override
  public URI getUri() {
    return root;
  }

  @Override
  public FileStatus getFileStatus(Path path) {
    return new FileStatus(0, /* isdir= */ true, 0, 0, 0, path);
  }

  @Override
  public FileStatus[] listStatus(Path path) {
    return new FileStatus[0];
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) {
    return true;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path("/");
  }

  @Override
  public void setWorkingDirectory(Path path) {}

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    throw untouchable(from);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    throw untouchable(path);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    throw untouchable(path);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress)
      throws IOException {
    throw untouchable(path);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    throw untouchable(path);
  }

  private static IOException untouchable(Path path) {
    return new IOException("The embedded metastore does not touch " + path);
  }
}
