export type * from './host/service.js'
