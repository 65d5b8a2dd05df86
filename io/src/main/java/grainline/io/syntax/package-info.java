/** Tree-sitter's trees, copied into plain Java objects. */
package grainline.io.syntax;
