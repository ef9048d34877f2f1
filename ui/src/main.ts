import { startPage } from "./page";
import App from "./App.svelte";

startPage(App);
