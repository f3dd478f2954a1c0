// Unpack what files/web/parts.py wrote.

const bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

async function unpack(text) {
  const stream = new Response(bytesOf(text)).body.pipeThrough(new DecompressionStream("gzip"));
  const { page, parts } = await new Response(stream).json();
  return { ...page, parts };
}

const undone = new WeakMap();

// Differences, column after column, as an array of values for each column.
function columns(differences, count, unit = GRAIN) {
  if (!undone.has(differences)) {
    const length = differences.length / count;
    undone.set(differences, Array.from({ length: count }, (_, column) => {
      let total = 0;
      const own = differences.slice(column * length, (column + 1) * length);
      return own.map((difference) => (total += difference) / unit);
    }));
  }
  return undone.get(differences);
}

const wholeNumbers = (differences) => columns(differences, 1, 1)[0];

// How many of the values, which are in order, are no more than the limit.
function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

const placeOf = (values, limit) => Math.max(countUpTo(values, limit) - 1, 0);

// A run's lists stop where it ends.
const itemAt = (values, place) => values[Math.min(place, values.length - 1)];
