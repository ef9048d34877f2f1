import { startPage } from "../page";
import Quick from "./Quick.svelte";

startPage(Quick);
