package grainline.workspace.index;

import grainline.sources.Rendering;
import grainline.sql.Analysis;
import org.jspecify.annotations.Nullable;

/** A relation's rendered query as it is stored, with its analysis unless it could not be parsed. */
public record StoredQuery(Rendering.Query query, @Nullable Analysis analysis) {}
