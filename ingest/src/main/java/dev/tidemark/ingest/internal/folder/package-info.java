/** A folder that gains files. */
@NullMarked
package dev.tidemark.ingest.internal.folder;

import org.jspecify.annotations.NullMarked;
