/** The entry points. Each is derived from the tool definitions and holds no logic of a tool. */
package grainline.app;
