// The least that a server must do to referee a classic match. Every peer uses it, and keeps nothing on disk.
const LENGTHS = [5, 4, 3, 3, 2];

export function makeTarget(fleet) {
  const cells = new Uint8Array(100);
  fleet.forEach(({ row, col, vertical }, ship) => {
    for (let step = 0; step < LENGTHS[ship]; step++)
      cells[(row + step * vertical) * 10 + col + step * !vertical] = ship + 1;
  });
  return { cells, afloat: [...LENGTHS], left: 17 };
}

export function shoot(target, row, col) {
  const ship = target.cells[row * 10 + col] - 1;
  if (ship < 0) return { hit: false, sunk: false, win: false };
  target.cells[row * 10 + col] = 0;
  return { hit: true, sunk: --target.afloat[ship] === 0, win: --target.left === 0 };
}

/** The stateless HTTP peers all answer from one board: a hit in the first row, a miss elsewhere. */
export function answer(x, y) {
  if (!(x >= 0 && x < 10 && y >= 0 && y < 10)) return undefined;
  return y === 0 ? "hit=1" : "hit=0";
}

export function announce(port) {
  console.log(JSON.stringify({ msg: "ready", tcpPort: port, httpPort: port }));
}
