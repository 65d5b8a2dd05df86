package grainline.app.http;

import com.sun.net.httpserver.HttpServer;
import grainline.app.live.Live;
import grainline.core.UsageException;
import grainline.tools.frame.Tool;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Listens on a port, and hands each request to the {@link Dispatcher} behind it. */
public final class Server implements AutoCloseable {
  private static final int THREADS = 128;
  private static final int BACKLOG = 256;

  private final Settings settings;
  private final HttpServer http;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          30,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().name("http-", 1).factory());

  /** Takes the port, so that one in use is told before the first index. Answers nothing yet. */
  public Server(Settings settings) {
    this.settings = settings;
    // The JDK's server has no other way to be told. A request must arrive within 30 seconds.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "30");
    System.setProperty("jdk.httpserver.maxConnections", "2000");
    try {
      http = HttpServer.create(new InetSocketAddress(settings.address(), settings.port()), BACKLOG);
    } catch (IOException e) {
      throw new UsageException(
          String.valueOf(e.getMessage()).contains("in use")
              ? "Port "
                  + settings.port()
                  + " is in use. Stop what holds it, or choose another with --port."
              : "Cannot listen on port "
                  + settings.port()
                  + " of "
                  + settings.address().getHostAddress()
                  + ": "
                  + e.getMessage()
                  + ".");
    }
    threads.allowCoreThreadTimeOut(true);
    http.setExecutor(threads);
  }

  public void start(List<? extends Tool<?, ?>> tools, Live live, PrintStream log) {
    http.createContext("/", new Dispatcher(settings, tools, live, log));
    http.start();
  }

  /** The address of the page. */
  public String url() {
    InetAddress address = settings.address();
    String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
    if (host.contains(":")) {
      host = "[" + (address.isLoopbackAddress() ? "::1" : host) + "]";
    }
    return "http://" + host + ":" + http.getAddress().getPort();
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdown();
  }
}
