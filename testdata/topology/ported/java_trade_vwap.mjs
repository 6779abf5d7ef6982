export function trades$Vwap$Parse(line) {
  const fields = line.split(",");
  return fields.length === 3 ? { symbol: fields[0], cents: BigInt(fields[1]), volume: BigInt(fields[2]) } : null;
}

export function trades$Vwap$PredicateLambda(trade) {
  return trade.volume > 0n;
}

export function trades$Vwap$Prix_moyen_pondéré(trades) {
  const value = trades.reduce((sum, trade) => sum + trade.cents * trade.volume, 0n);
  const volume = trades.reduce((sum, trade) => sum + trade.volume, 0n);
  return `${trades[0].symbol} ${value / volume}`;
}

export function trades$Vwap$Prix_moyen_pondéré$$key(trade) {
  return trade.symbol;
}
