package grainline.workspace.index;

import grainline.compiler.KeyNote;
import grainline.compiler.Relation;
import grainline.compiler.Understanding;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.List;

/**
 * What is stored about a relation beside its nodes and edges.
 *
 * @param counted whether it is one of the workspace's own enabled SQL models
 * @param table the relation as its readers see it
 * @param constraints its own constraints and where they are written
 * @param dependencies the ids of the definitions that it declares
 * @param missingColumns columns that are documented but that its SQL does not produce
 * @param namedColumns the columns that its settings name
 * @param documentedTypes the types that only its documentation gives
 */
public record Outline(
    Relation relation,
    Dialect dialect,
    boolean counted,
    Understanding understanding,
    Table table,
    List<Definition.Stated> constraints,
    List<String> dependencies,
    List<String> missingColumns,
    List<KeyNote> keyNotes,
    List<BuildConfig.NamedColumn> namedColumns,
    List<Table.Column> documentedTypes) {}
