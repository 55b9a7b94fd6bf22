// @ts-check
// A grid of classes made finer, so that the borders between them are curves and not stairs.

/**
 * The cubic B-spline's weights for the four samples around a place `t` between the middle two.
 * @param {number} t
 */
const spline = (t) => [
  (1 - t) ** 3,
  3 * t ** 3 - 6 * t ** 2 + 4,
  3 * (1 - t) ** 3 - 6 * (1 - t) ** 2 + 4,
  t ** 3,
];

/**
 * Each gap between samples becomes k by k cells. Near a border, the samples around a cell vote.
 * @param {Uint8Array} grid @param {number} rows @param {number} columns @param {number} k
 */
export function finerRegions(grid, rows, columns, k) {
  const across = (columns - 1) * k;
  const fine = new Uint8Array((rows - 1) * k * across);
  const weights = Array.from({ length: k }, (_, i) => spline((i + 0.5) / k));
  const [near, votes] = [new Uint8Array(16), new Float32Array(256)];
  for (let r = 0; r < rows - 1; r++)
    for (let c = 0; c < columns - 1; c++) {
      const at = r * columns + c;
      const own = grid[at];
      const mixed =
        grid[at + 1] !== own || grid[at + columns] !== own || grid[at + columns + 1] !== own;
      if (mixed)
        for (let n = 0; n < 16; n++) {
          const row = Math.max(0, Math.min(rows - 1, r - 1 + (n >> 2)));
          near[n] = grid[row * columns + Math.max(0, Math.min(columns - 1, c - 1 + (n & 3)))];
        }
      for (let i = 0; i < k; i++)
        for (let j = 0; j < k; j++) {
          let best = own;
          if (mixed) {
            for (let n = 0; n < 16; n++) votes[near[n]] = 0;
            for (let n = 0; n < 16; n++) votes[near[n]] += weights[i][n >> 2] * weights[j][n & 3];
            for (let n = 0; n < 16; n++) if (votes[near[n]] > votes[best]) best = near[n];
          }
          fine[(r * k + i) * across + c * k + j] = best;
        }
    }
  return fine;
}
