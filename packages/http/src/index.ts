export { fetchByProxy, requestByProxy } from './proxy.js';
