/** What the ingestion loop asks of a source. */
@NullMarked
package dev.tidemark.ingest.internal.source;

import org.jspecify.annotations.NullMarked;
