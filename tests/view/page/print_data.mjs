// Usage: node print_data.mjs PAGE
import { dataOf } from "./data.mjs";

console.log(JSON.stringify(dataOf(process.argv[2])));
