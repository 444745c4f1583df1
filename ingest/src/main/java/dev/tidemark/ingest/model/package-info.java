/** What an ingestion reports. */
@NullMarked
package dev.tidemark.ingest.model;

import org.jspecify.annotations.NullMarked;
