// The program that the notes in Trades.spl point at. It is shown, never compiled.
package market;

import com.ibm.streamsx.topology.TStream;
import com.ibm.streamsx.topology.Topology;
import com.ibm.streamsx.topology.context.StreamsContextFactory;

public class Trades {
  static final int LOT_SIZE = 50;

  static int lots(Trade trade) {
    return trade.shares / LOT_SIZE;
  }

  public static void main(String[] args)
      throws Exception {
    Topology topology = new Topology("Trades");

    // Six trades, of growing size.
    Exchange exchange = new Exchange(6);
    TStream<Trade> all = topology.source(exchange);

    // Only large trades are reported.
    TStream<Trade> large = all.filter(t -> lots(t) >= 6);
    large.print();

    StreamsContextFactory
        .getStreamsContext("TOOLKIT")
        .submit(topology).get();
  }
}
