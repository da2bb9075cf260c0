// Runs first in every .NET process of a build. .NET seeds its hashes afresh in each process, so a source generator that
// walks a hashed collection would write another program each time, with times of its own.
using System;
using System.Reflection;
using System.Reflection.Emit;

internal static class StartupHook
{
    public static void Initialize()
    {
        Zero("System.Marvin", "<DefaultSeed>k__BackingField");
        Zero("System.HashCode", "s_seed");
    }

    // Reflection refuses to set a read-only field, and IL doesn't. The emitter is reached by name, since
    // .NET Standard 2.0 lacks it, and a build's own tools may run on any version of .NET.
    private static void Zero(string typeName, string fieldName)
    {
        FieldInfo field = Type.GetType(typeName)?.GetField(fieldName, BindingFlags.NonPublic | BindingFlags.Static);
        if (field is null) return;
        Type emitter = Type.GetType("System.Reflection.Emit.DynamicMethod");
        var method = (MethodInfo)Activator.CreateInstance(emitter, "Zero", typeof(void), Type.EmptyTypes, true);
        object code = Call(method, "GetILGenerator");
        Call(code, "Emit", OpCodes.Ldsflda, field);
        Call(code, "Emit", OpCodes.Initobj, field.FieldType);
        Call(code, "Emit", OpCodes.Ret);
        method.Invoke(null, null);
    }

    private static object Call(object target, string name, params object[] arguments) =>
        target.GetType().InvokeMember(name, BindingFlags.InvokeMethod, null, target, arguments);
}
