export const packages = { javac: 'default-jdk-headless' };
