import { startDesktopApp } from './desktop/app'
import { dataFolder } from './transports/data-folder'

startDesktopApp(dataFolder())
