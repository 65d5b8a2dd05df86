package grainline.workspace.code;

import grainline.core.Diagnostic;
import java.util.List;
import java.util.Map;

/**
 * What the code graph was made from.
 *
 * @param files how many were read, by language
 * @param skipped how many were not, by the reason
 * @param compilerFiles the rustdoc and SCIP files that refine it
 */
public record CodeSummary(
    Map<String, Integer> files,
    int symbols,
    Map<String, Integer> skipped,
    List<String> compilerFiles,
    List<Diagnostic> problems) {}
