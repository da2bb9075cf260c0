// Usage: parse.js PROGRAM COPIES TREES. Parses one formula a line.
import { readFileSync, writeFileSync } from 'node:fs';

function parse(line) {
  const tokens = line.match(/\d+|\S/g);
  const chain = (operator, operand) => () => {
    let tree = operand();
    while (tokens[0] === operator) tree = [tokens.shift(), tree, operand()];
    return tree;
  };
  const atom = () => {
    const token = tokens.shift();
    if (token !== '(') return token === 'x' ? token : Number(token);
    const tree = sum();
    tokens.shift();
    return tree;
  };
  const sum = chain('+', chain('*', atom));
  return sum();
}

const [program, copies, trees] = process.argv.slice(2);
const lines = readFileSync(program, 'utf8').repeat(Number(copies)).trim().split('\n');
writeFileSync(trees, JSON.stringify(lines.map(parse)));
