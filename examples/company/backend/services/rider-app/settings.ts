export const mapRadiusMetres = 800;
export const pollMilliseconds = 667;
export const scanToUnlock = true;
export const groupRides = true;
export const nightPass = false;
