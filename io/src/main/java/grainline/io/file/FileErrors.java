package grainline.io.file;

import grainline.core.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Puts the file system's failures in plain words. */
public final class FileErrors {
  private FileErrors() {}

  /** A file that could not be read or written, in plain words. */
  public static UsageException explain(UncheckedIOException failure) {
    return new UsageException(
        switch (failure.getCause()) {
          case NoSuchFileException e -> e.getFile() + " does not exist.";
          case AccessDeniedException e -> "No permission to use " + e.getFile() + ".";
          case FileAlreadyExistsException e -> e.getFile() + " is in the way. Move or delete it.";
          case IOException e -> "A file could not be read or written: " + e.getMessage();
          case null -> String.valueOf(failure.getMessage());
        });
  }
}
