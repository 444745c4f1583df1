/** A Hive Metastore on Derby that answers Thrift messages in process. */
@NullMarked
package dev.tidemark.metastore.internal;

import org.jspecify.annotations.NullMarked;
