import { startDesktopApp } from './desktop/app'
import { startDemoApp } from './desktop/demo'
import { dataFolder } from './transports/data-folder'

// `labyard demo` makes this folder, and deletes it afterwards.
const demoProfile = process.env.LABYARD_DEMO_PROFILE
if (demoProfile) startDemoApp(demoProfile)
else startDesktopApp(dataFolder())
