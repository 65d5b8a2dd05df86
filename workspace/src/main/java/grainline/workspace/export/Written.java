package grainline.workspace.export;

/** How much an export wrote, and how much of an earlier one it removed. */
public record Written(int nodes, int relationships, int removed) {}
