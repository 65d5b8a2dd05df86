package grainline.jinja.syntax;

import grainline.core.SourceMap;

/** A template's output. What a macro writes maps to the tag that prints it. */
public record Rendered(String text, SourceMap map) {}
