import { nativeImage, type NativeImage } from 'electron'
import icon from '../../resources/icon.png?inline'

export const appIcon = (): NativeImage => nativeImage.createFromDataURL(icon)
